"""Every option, declared once for Python and the command line. Light, so that `--help` is quick."""
