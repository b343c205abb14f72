rule examples:
    """Make again the few pictures that figures and the report show."""
    input:
        manifest=rules.index.output.manifest,
        facts=rules.index.output.facts,
        cards=per_model(rules.answers.output.card),
        tables=WORK / "tables/all",
    output:
        examples=WORK / "examples.npz",
    log:
        LOGS / "examples.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(50),
        runtime=minutes(1),
    params:
        job=lambda w: params(
            w, "examples", "modes", "seed", "positive", modes=plan(w).settings.modes, frame=plan(w).frame
        ),
    script:
        "../scripts/examples.py"


# Which figures there are depends on the data set, so each has a rule of its own.
for each in PLANS.values():

    rule:
        name:
            f"draw_{each.name}"
        input:
            tables=each.folder / "work/tables/all",
            examples=each.folder / "work/examples.npz",
        output:
            [
                report(
                    each.folder / f"figures/{name}.png",
                    caption=f"../report/{name}.rst",
                    category=each.name,
                    labels={"figure": FIGURES[name].title},
                )
                for name in figures_for(each.traits)
            ],
            [each.folder / f"figures/{name}.pdf" for name in figures_for(each.traits)],
        log:
            each.folder / "logs/draw.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            job=job_params(
                each.settings,
                "draw",
                "positive",
                "blocks",
                "thresholds",
                modes=each.settings.modes,
                figures=figures_for(each.traits),
                judged=each.judged,
            ),
        script:
            "../scripts/draw.py"
