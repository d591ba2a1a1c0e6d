from tests.support.sources import own_git_settings, repository, server

__all__ = ["own_git_settings", "repository", "server"]
