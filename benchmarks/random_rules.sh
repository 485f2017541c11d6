#!/bin/sh
# The paper's ablation: our rule table against random ones, on a corpus's first 5,000 sentences.
#
#     benchmarks/random_rules.sh data/dm-derived runs/random-rules
set -eu
corpus=$1 out=$2
mkdir -p "$out"
awk -v RS= -v ORS='\n\n' 'NR <= 5000' "$corpus/train.sdp" > "$out/train.sdp"

for seed in 1 2 3; do
    for rules in ours random; do
        model=$out/$rules-$seed
        set -- --seed "$seed" --epochs 6 --set lstm_size=128 --set learning_rate=0.004 \
            --set batch_tokens=600 --set dev_sentences=200
        [ "$rules" = ours ] || set -- "$@" --random-rules "$seed"
        amtool train --train "$out/train.sdp" --dev "$corpus/dev.sdp" -o "$model" --force "$@"
        amtool parse "$corpus/test.sdp" -m "$model" -o "$model.sdp"
    done
done
amtool evaluate "$corpus/test.sdp" "$out"/ours-?.sdp "$out"/random-?.sdp
