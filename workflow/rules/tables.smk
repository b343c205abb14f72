# Which tables there are depends on the data set, so each has a rule of its own.
for each in PLANS.values():

    rule:
        name:
            f"gather_{each.name}"
        input:
            manifest=each.folder / "work/manifest.parquet",
            cards=each.folder / "work/cards.json",
            stages=stage_tables(each),
        output:
            sheets=[each.folder / file for file in table_files(each)],
            tables=directory(each.folder / "work/tables/all"),
        log:
            each.folder / "logs/gather.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            job=job_params(each.settings, "gather", traits=each.traits),
        script:
            "../scripts/gather.py"
