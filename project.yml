title: "spacy-eae"
description: "Train, evaluate and package an event argument extractor. See docs/training.md."

vars:
  # sample, wikievents or rams
  corpus: "sample"
  # A folder that holds the corpus. If empty, the official files are downloaded.
  source: ""
  config: "configs/${vars.corpus}_cpu.cfg"
  ontology: "assets/ontologies/${vars.corpus}.yml"
  gpu_id: -1
  # Names the run's folder in training/, its scores in metrics/, and the package.
  name: "${vars.corpus}"
  version: "0.1.0"

env:
  # More flags for `spacy train`. Not a variable, because spaCy reads no value that starts with --.
  train_flags: TRAIN_FLAGS

directories: ["corpus", "downloads", "metrics", "packages", "training"]

workflows:
  all: [data, convert, train, evaluate, report]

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
    deps: ["downloads/${vars.corpus}"]
    outputs: ["corpus/${vars.corpus}"]

  - name: train
    help: "Train the pipeline, and keep the checkpoint that is best on dev"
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
    help: "Score the pipeline on the test split"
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

  - name: package
    help: "Build a wheel of the trained pipeline"
    script:
      - >-
        python -m spacy package training/${vars.name}/model-best packages --build wheel --force
        --name eae_${vars.name} --version ${vars.version} --meta-path configs/package_meta.json
    deps: ["training/${vars.name}/model-best", "configs/package_meta.json"]
    outputs: ["packages/en_eae_${vars.name}-${vars.version}"]
