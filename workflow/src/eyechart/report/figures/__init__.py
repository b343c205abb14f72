"""The figures. `contents.FIGURES` lists them, and workflow/report holds their captions."""
