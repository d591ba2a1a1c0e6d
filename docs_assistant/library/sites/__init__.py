"""What a docs folder is: its generator, product, versions and languages, its pages, and where they are published."""
