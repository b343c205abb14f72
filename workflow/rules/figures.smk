rule examples:
    """Keep the few images that figures and the report show, so that they outlive the degraded ones."""
    input:
        manifest=rules.index.output.manifest,
        images=per_shard(rules.degrade.output.images),
        judged=lambda w: of(plan(w), rules.judge.output.tables if plan(w).labelled else []),
        related=lambda w: of(plan(w), rules.relate.output.tables if plan(w).settings["relations"] else []),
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
        settings=lambda w: plan(w).params("examples", "modes", "positive", "relations", judged=plan(w).judged),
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
            settings=each.params(
                "draw",
                "positive",
                "blocks",
                "thresholds",
                "check.auc",
                traits=each.traits,
                judged=each.judged,
            ),
        script:
            "../scripts/draw.py"
