"""Every workload, under the heading that it has in the chart and in --help."""

from benchmark import (
    ft_filter,
    ft_predict,
    ft_quality,
    ft_train,
    full_size,
    gibbs,
    gibbs_host,
    growth,
    hmm_genomes,
    hmm_measured,
    hmm_train,
    lda,
    lda_curves,
    lda_mpi,
    lda_nightly,
    lda_python,
    lda_quality,
    lda_workflow,
    python_labels,
    scaling,
    tagging,
    viterbi,
    viterbi_growth,
)
from benchmark.harness import Workload

SECTIONS: dict[str, dict[str, Workload]] = {
    "Labels": ft_predict.WORKLOADS,
    "Filtering": ft_filter.WORKLOADS,
    "Labels in Python": python_labels.WORKLOADS,
    "Training": ft_train.WORKLOADS | ft_quality.WORKLOADS,
    "Topics": lda.WORKLOADS,
    "Quality of topics": lda_quality.WORKLOADS,
    "Around training": lda_workflow.WORKLOADS | lda_nightly.WORKLOADS,
    "Gibbs sampling": gibbs.WORKLOADS | lda_curves.WORKLOADS | gibbs_host.WORKLOADS,
    "MPI": lda_mpi.WORKLOADS,
    "Topics in Python": lda_python.WORKLOADS,
    "Sequences": viterbi.WORKLOADS | viterbi_growth.WORKLOADS,
    "Baum-Welch and posteriors": hmm_train.WORKLOADS,
    "Measurements": hmm_measured.WORKLOADS | hmm_genomes.WORKLOADS,
    "Tagging": tagging.WORKLOADS,
    "Many cores": scaling.WORKLOADS,
    "Full size": full_size.WORKLOADS,
    "Growth": growth.WORKLOADS,
}
WORKLOADS = {name: workload for section in SECTIONS.values() for name, workload in section.items()}
