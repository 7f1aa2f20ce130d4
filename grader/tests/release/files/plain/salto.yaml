name: Two numbers
time_limit: 1.5
time_factors: {python3: 2, awk: 3}
memory_limit: 128
output_limit: 1
languages: all
compare: lines, float=1e-3
reference: tools/sum.sh
validators: [tools/legal.ctd]
raw: false
seed: 7
