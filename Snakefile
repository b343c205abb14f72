# eyechart: where an image classifier breaks, whether it is sound, and what to ship.
#
# Each data set gets a folder, results/<dataset>/, with report.html, summary.json, model.eyechart,
# manifest.csv, tables/ and figures/. Its work/ holds the files between rules, and logs/ a log per job.

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/field.smk"
include: "workflow/rules/degrade.smk"
include: "workflow/rules/extract.smk"
include: "workflow/rules/repair.smk"
include: "workflow/rules/predict.smk"
include: "workflow/rules/rectify.smk"
include: "workflow/rules/ship.smk"
include: "workflow/rules/verify.smk"
include: "workflow/rules/papers.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        for_each_dataset(outputs),


rule manifests:
    input:
        for_each_dataset(lambda plan: ["manifest.csv"]),


rule tables:
    input:
        for_each_dataset(table_files),


rule figures:
    input:
        for_each_dataset(figure_files),


onstart:
    # Snakemake deletes a job's old outputs when the job starts, and leaves the others in place if it fails.
    remade = {Path(file) for job in workflow.dag.needrun_jobs() for file in job.output}
    for each in PLANS.values():
        if any(file.is_relative_to(each.folder) for file in remade):
            make_way(each.folder, current={each.folder / file for file in outputs(each)} - remade)
    # Under its default limit on the rate of jobs, Snakemake plans anew every second for each job that has
    # ended. Long runs then slow down, and only a cluster needs the limit.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    for report_file in filter(Path.exists, for_each_dataset(lambda plan: ["report.html"])):
        print(f"Report: {report_file.absolute()}", file=sys.stderr)
