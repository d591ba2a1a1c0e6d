"""The warm server: it has done the imports, and forks a fresh process for each command. Linux only."""
