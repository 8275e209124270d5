"""The rules, one to a module. `catalog` lists them and `running` applies them."""
