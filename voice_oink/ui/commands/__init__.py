"""One module for each `oink` command, with `arguments(parser)` and `run(args)`."""
