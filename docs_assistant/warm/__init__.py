"""The warm server: it has done the imports, and forks a fresh process for each command. Linux only.

It is handed what to run, and knows no command.
"""
