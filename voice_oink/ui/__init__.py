"""The command line, the terminal and the page: each shows events and sends commands."""
