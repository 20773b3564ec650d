"""WordPress in its default theme, on MariaDB: the blog, its search and its API."""

import json
import shutil
from html import escape

from books import BOOKS, EVERY, NONE, ONE, truth
from run import Job
from stage import need

CONFIG = """<?php
define('DB_NAME', 'blog'); define('DB_USER', 'root'); define('DB_PASSWORD', ''); define('DB_CHARSET', 'utf8mb4');
define('DB_HOST', 'localhost:%(socket)s'); define('WP_HOME', '%(url)s'); define('WP_SITEURL', WP_HOME);
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
"""
SEED = """<?php
(new mysqli('localhost', 'root', '', '', 0, getcwd() . '/db.sock'))->query('create database blog');
define('WP_INSTALLING', true);
function wp_new_blog_notification() {}  // no mail
function wp_install_defaults() {}  // no sample post
require 'site/wp-load.php';
require 'site/wp-admin/includes/upgrade.php';
add_filter('pre_http_request', fn() => new WP_Error());
wp_install('Shop', 'clerk', 'clerk@example.org', true, '', 'popcorn');
$wp_rewrite->set_permalink_structure('/%postname%/');
delete_option('rewrite_rules');
foreach (json_decode(file_get_contents('books.json')) as $book) {
    wp_insert_post(['post_title' => $book->title, 'post_name' => $book->slug, 'post_content' => $book->summary,
        'post_date' => "$book->published 12:00:00", 'post_status' => 'publish', 'post_author' => 1,
        'post_category' => [wp_create_category($book->genre)]]);
}
"""


def start(stage):
    source, php, database = need("/usr/share/wordpress"), need("php"), need("mariadbd")
    need(f"{source}/wp-content/themes/twentytwentythree")
    # Debian's copy takes its settings from /etc, and links to files in other packages.
    shutil.copytree(source, stage.folder / "site", ignore=shutil.ignore_patterns(".htaccess", "js"))
    socket = f"{stage.folder}/db.sock"
    stage.write("site/wp-config.php", CONFIG % {"socket": socket, "url": stage.url})
    stage.write("books.json", json.dumps(BOOKS))
    stage.write("seed.php", SEED)
    stage.leave_root()
    options = ["--no-defaults", f"--datadir={stage.folder}/db"]
    stage.run(need("mariadb-install-db"), *options, "--auth-root-authentication-method=normal")
    stage.serve(database, *options, "--skip-networking", f"--socket={socket}", at=socket)
    stage.run(php, "seed.php")
    stage.serve(php, "-S", f"127.0.0.1:{stage.port}", "-t", "site")


LINK = "URL/{slug}/"
COLUMNS = ("{title}", LINK, "{summary}")
API = "/wp-json/wp/v2/posts"
IN_API = [[link, escape(title)] for link, title in truth(LINK, "{title}")]
JOBS = [
    Job("records / --next", truth(*COLUMNS)),
    Job("records / --page-param paged", truth(*COLUMNS)),
    Job("records / --next --detail link --field genre=a[rel=tag]", truth(*COLUMNS, "{genre}")),
    Job(f"records /?s={EVERY} --next", truth(*COLUMNS)),
    Job(f"records /?s={ONE}", truth(*COLUMNS, word=ONE)),
    Job(f"records /?s={NONE}", []),
    Job(f"records {API} --next", IN_API),
    Job(f"records {API} --page-param page", IN_API),
    Job(f"records {API} --page-param offset", IN_API),
    Job(f"records {API}?search={ONE}", truth(LINK, "{title}", word=ONE)),
    Job(f"records {API}?search={NONE}", []),
    Job("crawl /", truth(LINK, "{title} – Shop"), others=True),
    Job(r"crawl / --match '/book-\d+/$'", truth(LINK, "{title} – Shop")),
    Job(r"crawl / --match '/book-\d+/$' --article", truth(LINK, "{title}")),
]
