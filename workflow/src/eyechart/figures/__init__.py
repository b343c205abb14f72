"""The figures. `eyechart.flow.outputs.FIGURES` lists them, and workflow/report holds their captions."""
