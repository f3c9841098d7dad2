title: "spacy-eae"
description: "Train, evaluate and package event argument extractors. See docs/training.md."

vars:
  # sample, wikievents, rams, or own for the one that `source` names
  corpus: "sample"
  # A folder that holds the corpus, or for own also a file. If empty, the official files are downloaded.
  source: ""
  # For ready_made and small: the folder with the corpora that docs/recipe.md lists.
  corpora: "downloads/corpora"
  # For hmp_argument_extractor, and for ot_pruned_eae.
  config: "configs/${vars.corpus}_cpu.cfg"
  ot_config: "configs/${vars.corpus}_ot.cfg"
  ontology: "assets/ontologies/${vars.corpus}.yml"
  gpu_id: -1
  # Names the run's folder in training/, its scores in metrics/, and the package.
  # Those of ot_pruned_eae end in _ot.
  name: "${vars.corpus}"
  version: "0.1.0"
  # For the experiments: how many seeds, and the split to score. See docs/experiments.md.
  seeds: 3
  split: "dev"

env:
  # More flags for `spacy train`. Not a variable, because spaCy reads no value that starts with --.
  train_flags: TRAIN_FLAGS
  ot_train_flags: OT_TRAIN_FLAGS

directories: ["corpus", "downloads", "metrics", "packages", "training"]

workflows:
  all: [data, convert, train, evaluate, report, train_ot, evaluate_ot, report_ot]
  hmp: [data, convert, train, evaluate, report]
  ot: [data, convert, train_ot, evaluate_ot, report_ot]
  ready_made:
    - news_data
    - news_triggers
    - news_arguments
    - news_lexicon
    - news_reader
    - news_examples
    - news_ontologies
    - news_reach
    - news_resolver
    - news_export
    - news_evaluate
  small:
    - news_data
    - news_examples
    - small_examples
    - small_extractor
    - small_reach
    - small_detector
    - small_resolver
    - small_export
    - small_evaluate
  hmp_ablations: [data, convert, hmp_ablations_table]
  hmp_backbone: [data, convert, hmp_backbone_table]
  hmp_prototypes: [data, convert, hmp_prototypes_table]
  hmp_moving_average: [data, convert, hmp_moving_average_table]
  hmp_few_shot: [data, convert, hmp_few_shot_table]
  ot_ablations: [data, convert, ot_ablations_table]
  ot_transport: [data, convert, ot_transport_table]
  ot_distances: [data, convert, ot_distances_table]
  experiments:
    - data
    - convert
    - hmp_ablations_table
    - hmp_backbone_table
    - hmp_prototypes_table
    - hmp_moving_average_table
    - hmp_few_shot_table
    - ot_ablations_table
    - ot_transport_table
    - ot_distances_table

commands:
  - name: data
    help: "Download the corpus, or take it from the folder in vars.source"
    script:
      - 'python -m scripts.get_data ${vars.corpus} downloads/${vars.corpus} "--source=${vars.source}"'
    outputs: ["downloads/${vars.corpus}"]
    # The source is optional, so it cannot be a dep. The script leaves unchanged files alone.
    no_skip: true

  - name: convert
    help: "Convert the three splits to .spacy"
    script:
      - "python -m scripts.convert_splits downloads/${vars.corpus} corpus/${vars.corpus}"
    deps: ["downloads/${vars.corpus}", "scripts/convert_splits.py"]
    outputs: ["corpus/${vars.corpus}"]

  - name: train
    help: "Train hmp_argument_extractor, and keep the checkpoint that is best on dev"
    script:
      - "python -m scripts.check_gpu --gpu-id ${vars.gpu_id}"
      - >-
        python -m spacy train "${vars.config}" --output training/${vars.name}
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --paths.ontology "${vars.ontology}" --gpu-id ${vars.gpu_id} ${env.train_flags}
    deps:
      # Interpolation fuses two bare variables into one path if they are neighbours.
      - "${vars.config}"
      - "corpus/${vars.corpus}/train.spacy"
      - "${vars.ontology}"
      - "corpus/${vars.corpus}/dev.spacy"
    outputs: ["training/${vars.name}/model-best"]

  - name: evaluate
    help: "Score hmp_argument_extractor on the test split"
    script:
      - >-
        python -m spacy_eae evaluate training/${vars.name}/model-best
        corpus/${vars.corpus}/test.spacy --output metrics/${vars.name}.json --gpu-id ${vars.gpu_id}
    deps: ["training/${vars.name}/model-best", "corpus/${vars.corpus}/test.spacy"]
    outputs: ["metrics/${vars.name}.json"]

  - name: report
    help: "Print the scores, and the events found in one test text"
    script:
      - >-
        python -m scripts.report training/${vars.name}/model-best
        corpus/${vars.corpus}/test.spacy metrics/${vars.name}.json
    deps: ["metrics/${vars.name}.json"]
    no_skip: true

  - name: train_ot
    help: "Train ot_pruned_eae, and keep the checkpoint that is best on dev"
    script:
      - "python -m scripts.check_gpu --gpu-id ${vars.gpu_id}"
      - >-
        python -m spacy train "${vars.ot_config}" --output training/${vars.name}_ot
        --paths.train corpus/${vars.corpus}/train.spacy --paths.dev corpus/${vars.corpus}/dev.spacy
        --paths.ontology "${vars.ontology}" --gpu-id ${vars.gpu_id} ${env.ot_train_flags}
    deps:
      - "${vars.ot_config}"
      - "corpus/${vars.corpus}/train.spacy"
      - "${vars.ontology}"
      - "corpus/${vars.corpus}/dev.spacy"
    outputs: ["training/${vars.name}_ot/model-best"]

  - name: evaluate_ot
    help: "Score ot_pruned_eae on the test split"
    script:
      - >-
        python -m spacy_eae evaluate training/${vars.name}_ot/model-best
        corpus/${vars.corpus}/test.spacy --output metrics/${vars.name}_ot.json --gpu-id ${vars.gpu_id}
    deps: ["training/${vars.name}_ot/model-best", "corpus/${vars.corpus}/test.spacy"]
    outputs: ["metrics/${vars.name}_ot.json"]

  - name: report_ot
    help: "Print the scores, and the events found in one test text"
    script:
      - >-
        python -m scripts.report training/${vars.name}_ot/model-best
        corpus/${vars.corpus}/test.spacy metrics/${vars.name}_ot.json
    deps: ["metrics/${vars.name}_ot.json"]
    no_skip: true

  - name: package
    help: "Build a wheel of the hmp_argument_extractor pipeline"
    script:
      - >-
        python -m spacy package training/${vars.name}/model-best packages --build wheel --force
        --name eae_${vars.name} --version ${vars.version} --meta-path configs/package_meta.json
    deps: ["training/${vars.name}/model-best", "configs/package_meta.json"]
    outputs: ["packages/en_eae_${vars.name}-${vars.version}"]

  - name: package_ot
    help: "Build a wheel of the ot_pruned_eae pipeline"
    script:
      - >-
        python -m spacy package training/${vars.name}_ot/model-best packages --build wheel --force
        --name eae_${vars.name}_ot --version ${vars.version} --meta-path configs/package_meta.json
    deps: ["training/${vars.name}_ot/model-best", "configs/package_meta.json"]
    outputs: ["packages/en_eae_${vars.name}_ot-${vars.version}"]

  - name: news_data
    help: "Fetch and convert WikiEvents for the ready-made pipeline"
    script:
      - 'python -m scripts.get_data wikievents downloads/wikievents "--source=${vars.source}"'
      - "python -m scripts.convert_splits downloads/wikievents corpus/wikievents"
    outputs: ["corpus/wikievents"]
    no_skip: true

  - name: news_triggers
    help: "Tune its detector's encoder, under a span categorizer"
    script:
      - "python -m scripts.check_gpu --gpu-id ${vars.gpu_id}"
      - >-
        python -m spacy train configs/wikievents_triggers.cfg --output training/news_triggers
        --paths.train corpus/wikievents/train.spacy --paths.dev corpus/wikievents/dev.spacy
        --paths.more '["assets/news/triggers.jsonl", "assets/news/triggers.jsonl"]'
        --gpu-id ${vars.gpu_id}
    deps: ["configs/wikievents_triggers.cfg", "corpus/wikievents", "assets/news/triggers.jsonl"]
    outputs: ["training/news_triggers/model-last"]

  - name: news_arguments
    help: "Train its hmp_argument_extractor on WikiEvents"
    script:
      - >-
        python -m spacy train configs/wikievents_cpu.cfg --output training/news_arguments
        --paths.train corpus/wikievents/train.spacy --paths.dev corpus/wikievents/dev.spacy
        --paths.ontology assets/ontologies/wikievents.yml --gpu-id ${vars.gpu_id}
        --training.max_steps 1500 --training.eval_frequency 375
    deps: ["configs/wikievents_cpu.cfg", "corpus/wikievents", "assets/ontologies/wikievents.yml"]
    outputs: ["training/news_arguments/model-best"]

  - name: news_lexicon
    help: "Make the detector's lexicon, from WordNet and the corpora in vars.corpora"
    script:
      - 'python -m scripts.recipe.make_lexicon "${vars.corpora}" training/lexicon.safetensors'
    outputs: ["training/lexicon.safetensors"]

  - name: news_reader
    help: "Train the detector that reads its types, on the encoder of news_triggers"
    script:
      - >-
        python -m scripts.recipe.train_detector "${vars.corpora}" training/news_triggers/model-last
        training/lexicon.safetensors spacy_eae/pretrained/ontology.yml
        corpus/wikievents/train.spacy assets/news/triggers.jsonl training/news_reader
    deps:
      - "training/news_triggers/model-last"
      - "training/lexicon.safetensors"
      - "spacy_eae/pretrained/ontology.yml"
    outputs: ["training/news_reader"]

  - name: news_examples
    help: "Draw events of many ontologies, and others with arguments in other sentences"
    script:
      - >-
        python -m scripts.recipe.make_argument_examples "${vars.corpora}"
        corpus/wikievents/train.spacy assets/ontologies/wikievents.yml corpus/ontologies.jsonl
      - >-
        python -m scripts.recipe.make_reach_examples "${vars.corpora}" corpus/wikievents/train.spacy
        assets/ontologies/wikievents.yml corpus/ontologies.jsonl corpus/reach.jsonl
    deps: ["corpus/wikievents", "assets/ontologies/wikievents.yml"]
    outputs: ["corpus/ontologies.jsonl", "corpus/reach.jsonl"]

  - name: news_ontologies
    help: "Train the extractor of news_arguments further, on many ontologies"
    script:
      - >-
        python -m scripts.recipe.train_arguments training/news_arguments/model-best
        corpus/ontologies.jsonl training/news_ontologies --gpu-id ${vars.gpu_id}
    deps: ["training/news_arguments/model-best", "corpus/ontologies.jsonl"]
    outputs: ["training/news_ontologies"]

  - name: news_reach
    help: "Train that extractor further, on windows of varied width"
    script:
      - >-
        python -m scripts.recipe.train_arguments training/news_ontologies corpus/reach.jsonl
        training/news_reach --count 5600 --batch-size 8 --rate 3e-4 --context 96
        --gpu-id ${vars.gpu_id}
    deps: ["training/news_ontologies", "corpus/reach.jsonl"]
    outputs: ["training/news_reach"]

  - name: news_resolver
    help: "Train event_resolver, on the corpora in vars.corpora"
    script:
      - python -m scripts.resolver.train "${vars.corpora}" training/news_resolver
    deps: ["assets/news/factuality.txt"]
    outputs: ["training/news_resolver"]

  - name: news_export
    help: "Write the trained weights into spacy_eae/pretrained"
    script:
      - >-
        python -m scripts.export_ready_made training/news_reader training/news_reach
        training/news_resolver spacy_eae/pretrained
    no_skip: true

  - name: news_evaluate
    help: "Score the ready-made pipeline on seen and unseen event types"
    script:
      - >-
        python -m scripts.recipe.score "${vars.corpora}" metrics/ready_made.json
        --split test
      - python -m scripts.resolver.score "${vars.corpora}" metrics/resolver.json --split test
    no_skip: true

  - name: small_examples
    help: "Draw labelled events for the small pipeline, and have the base one score news"
    script:
      - >-
        python -m scripts.recipe.make_argument_examples "${vars.corpora}"
        corpus/wikievents/train.spacy assets/ontologies/wikievents.yml
        training/small/ontologies.jsonl --count 60000
      - >-
        python -m scripts.small.label_triggers "${vars.corpora}" corpus/wikievents/train.spacy
        training/small/triggers.pt
      - >-
        python -m scripts.small.label_arguments training/small/triggers.pt
        training/small/ontologies.jsonl training/small/soft.jsonl
    deps: ["spacy_eae/pretrained/hmp_argument_extractor.safetensors"]
    outputs: ["training/small/soft.jsonl"]

  - name: small_extractor
    help: "Train the small extractor in two stages, and write its encoder into the package"
    script:
      - >-
        python -m scripts.small.train_extractor corpus/wikievents training/small/ontologies.jsonl
        training/small/stage1 --last 18000
      - >-
        python -m scripts.small.train_extractor corpus/wikievents training/small/ontologies.jsonl
        training/small/stage2 --first 18000 --start-from training/small/stage1
        --soft training/small/soft.jsonl --soft training/small/soft.jsonl
      - python -m scripts.small.export_encoder training/small/stage2 training/small/extractor
    deps: ["training/small/soft.jsonl"]
    outputs: ["training/small/extractor"]

  - name: small_reach
    help: "Train the small extractor's adapters on windows of varied width"
    script:
      - >-
        python -m scripts.recipe.train_arguments training/small/extractor corpus/reach.jsonl
        training/small/reach --rate 7e-4 --context 96
    deps: ["training/small/extractor", "corpus/reach.jsonl"]
    outputs: ["training/small/reach"]

  - name: small_detector
    help: "Train the small detector on that encoder"
    script:
      - >-
        python -m scripts.small.train_detector "${vars.corpora}" training/small/triggers.pt
        corpus/wikievents/train.spacy assets/news/triggers.jsonl training/small/detector
    deps: ["training/small/extractor", "spacy_eae/pretrained/ontology.yml"]
    outputs: ["training/small/detector"]

  - name: small_resolver
    help: "Train the small resolver on that encoder"
    script:
      - python -m scripts.small.train_resolver "${vars.corpora}" training/small/resolver
    deps: ["training/small/extractor", "assets/news/factuality.txt"]
    outputs: ["training/small/resolver"]

  - name: small_export
    help: "Write the small components' weights into spacy_eae/pretrained/small"
    script:
      - >-
        python -m scripts.small.export training/small/detector training/small/reach
        training/small/resolver
    no_skip: true

  - name: small_evaluate
    help: "Score the small pipeline as news_evaluate scores the base one"
    script:
      - >-
        python -m scripts.recipe.score "${vars.corpora}" metrics/small.json --split test
        --size small
      - >-
        python -m scripts.resolver.score "${vars.corpora}" metrics/small_resolver.json --split test
        --size small
    no_skip: true

  # These never skip, since the experiments themselves know which runs are done.
  - name: hmp_ablations_table
    help: "HMP's six ablations, and its backbone alone"
    script:
      - >-
        python -m experiments hmp_ablations "${vars.config}" corpus/${vars.corpus}
        "${vars.ontology}" training/experiments metrics/${vars.name}_hmp_ablations.md
        --seeds ${vars.seeds} --split ${vars.split} --gpu-id ${vars.gpu_id} ${env.train_flags}
    no_skip: true

  - name: hmp_backbone_table
    help: "HMP against its backbone, on all the data and on a tenth"
    script:
      - >-
        python -m experiments hmp_backbone "${vars.config}" corpus/${vars.corpus}
        "${vars.ontology}" training/experiments metrics/${vars.name}_hmp_backbone.md
        --seeds ${vars.seeds} --split ${vars.split} --gpu-id ${vars.gpu_id} ${env.train_flags}
    no_skip: true

  - name: hmp_prototypes_table
    help: "HMP with one to four prototypes a role"
    script:
      - >-
        python -m experiments hmp_prototypes "${vars.config}" corpus/${vars.corpus}
        "${vars.ontology}" training/experiments metrics/${vars.name}_hmp_prototypes.md
        --seeds ${vars.seeds} --split ${vars.split} --gpu-id ${vars.gpu_id} ${env.train_flags}
    no_skip: true

  - name: hmp_moving_average_table
    help: "HMP with the settings that part a role's prototypes"
    script:
      - >-
        python -m experiments hmp_moving_average "${vars.config}" corpus/${vars.corpus}
        "${vars.ontology}" training/experiments metrics/${vars.name}_hmp_moving_average.md
        --seeds ${vars.seeds} --split ${vars.split} --gpu-id ${vars.gpu_id} ${env.train_flags}
    no_skip: true

  - name: hmp_few_shot_table
    help: "HMP on shares of the training data"
    script:
      - >-
        python -m experiments hmp_few_shot "${vars.config}" corpus/${vars.corpus}
        "${vars.ontology}" training/experiments metrics/${vars.name}_hmp_few_shot.md
        --seeds ${vars.seeds} --split ${vars.split} --gpu-id ${vars.gpu_id} ${env.train_flags}
    no_skip: true

  - name: ot_ablations_table
    help: "OT's seven ablations, and its baseline without a tree"
    script:
      - >-
        python -m experiments ot_ablations "${vars.ot_config}" corpus/${vars.corpus}
        "${vars.ontology}" training/experiments metrics/${vars.name}_ot_ablations.md
        --seeds ${vars.seeds} --split ${vars.split} --gpu-id ${vars.gpu_id} ${env.ot_train_flags}
    no_skip: true

  - name: ot_transport_table
    help: "OT against the path alone"
    script:
      - >-
        python -m experiments ot_transport "${vars.ot_config}" corpus/${vars.corpus}
        "${vars.ontology}" training/experiments metrics/${vars.name}_ot_transport.md
        --seeds ${vars.seeds} --split ${vars.split} --gpu-id ${vars.gpu_id} ${env.ot_train_flags}
    no_skip: true

  - name: ot_distances_table
    help: "OT's F1 by sentence distance"
    script:
      - >-
        python -m experiments ot_distances "${vars.ot_config}" corpus/${vars.corpus}
        "${vars.ontology}" training/experiments metrics/${vars.name}_ot_distances.md
        --seeds ${vars.seeds} --split ${vars.split} --gpu-id ${vars.gpu_id} ${env.ot_train_flags}
    no_skip: true
