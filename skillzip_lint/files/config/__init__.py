"""What users declare: the config file, a bundle's entrypoints.json, the environment contract."""
