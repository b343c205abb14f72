rule survey:
    """Put random faults on the user's images, and measure them. That serves for any field."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
    output:
        survey=WORK / "survey.npz",
    log:
        LOGS / "survey.log",
    priority: 15  # A bad file in the field should fail before the long work.
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=lambda w: params(w, "survey", "seed"),
    script:
        "../scripts/survey.py"


rule field:
    """Find the faults under which the user's images match the pictures from the field."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        survey=rules.survey.output.survey,
    output:
        reading=WORK / "field.json",
    log:
        LOGS / "field.log",
    priority: 15  # A bad file in the field should fail before the long work.
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=lambda w: params(w, "field", "seed", "field", "columns.path", fingerprints=plan(w).field_files),
    script:
        "../scripts/field.py"
