"""HTTP. This is the only layer that opens sockets.

transfer.py follows redirects and retries. Each single request then passes through a
`urllib.request.OpenerDirector` with three handlers: cookies.py, cache.py and transport.py.
A caller's own handlers stand in front of those (handlers.py).
The opener has no handler for `file:`, `ftp:` or `data:`, so nothing can lead to them.
"""
