"""What users already have: mtrain's command lines, their own Moses systems and pipelines, and the string API."""
