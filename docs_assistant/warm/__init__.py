"""The warm start: a server keeps a spare process that has rehearsed a turn, and gives it to the next command.

It is handed what to run, and knows no command.
"""
