"""A library's pages: loading one with its includes and variables, finding one by name, and linking to it."""
