"""Working with Moses systems, pipelines and command lines that users already have."""
