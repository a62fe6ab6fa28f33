"""The workbench and the GM's screen with no server: this package, under Pyodide, in a worker."""
