"""How people and programs reach the harness. All printing is here."""
