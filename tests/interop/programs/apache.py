"""Apache's directory indexes: as a table, as preformatted text and as a plain list."""

from books import NONE, ONE, truth
from programs.nginx import LINK, NAME, TREE_JOBS, write_files
from run import Job
from stage import need

CONFIG = """
ServerName 127.0.0.1
Listen 127.0.0.1:{port}
PidFile apache.pid
ErrorLog apache.log
DocumentRoot files
Options Indexes
TypesConfig /dev/null
AddType text/plain .txt
IndexOptions FancyIndexing HTMLTable VersionSort NameWidth=* DescriptionWidth=* Charset=UTF-8
AddIcon /icons/back.gif ..
AddIcon /icons/folder.gif ^^DIRECTORY^^
AddIconByType (TXT,/icons/text.gif) text/*
"""


def start(stage):
    apache, modules = need("apache2"), need("/usr/lib/apache2/modules")
    write_files(stage)
    names = ["mpm_event", "authz_core", "mime", "dir", "autoindex"]
    loads = "".join(f"LoadModule {name}_module {modules}/mod_{name}.so\n" for name in names)
    stage.write("apache.conf", loads + CONFIG.format(port=stage.port))
    stage.leave_root()
    stage.serve(apache, "-d", stage.folder, "-f", "apache.conf", "-DFOREGROUND")


DATE = "2021-03-04 05:06"
# The link to the parent is a row of the table, and so one of its rows for `tables`. It is not one of the records.
PARENT = [["Parent Directory"]]
JOBS = [
    Job("records /all/", truth(NAME, LINK, DATE, "{pages}")),
    Job("tables /all/", PARENT + truth(NAME, DATE, "{pages}")),
    Job("records /all/?F=1", truth(NAME, LINK, DATE, "{pages}")),
    Job("records /all/?F=0", truth(NAME, LINK)),
    Job("records /all/?P=book-29*", truth(NAME, LINK, DATE, "{pages}", word=ONE)),
    Job(f"records /all/?P={NONE}", []),
    *TREE_JOBS,
]
