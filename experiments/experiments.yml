# Each variant changes some settings of the experiment's component, and is compared with the first.
# `paper` holds published F1 scores: Zhang et al.'s on test, and Veyseh et al.'s on dev.

hmp_ablations:
  component: hmp_argument_extractor
  variants:
    Whole model:
      paper: {rams: 53.7, wikievents: 66.6}
    No privileged information:
      settings: {model.prototypes.prior_weight: 0.0}
      paper: {rams: 52.3, wikievents: 63.1}
    No multiple prototypes:
      settings: &one_prototype {model.prototypes.per_role: 1}
      paper: {rams: 51.4, wikievents: 65.1}
    No hypersphere:
      settings: {model.prototypes.hypersphere: false}
      paper: {rams: 52.1, wikievents: 63.8}
    No compactness loss:
      settings: {model.prototypes.compactness_weight: 0.0}
      paper: {rams: 52.4, wikievents: 63.8}
    No L_a:
      settings: {model.prototypes.assignment_weight: 0.0}
      paper: {rams: 52.6, wikievents: 65.0}
    No moving average:
      settings: {model.prototypes.ema_rate: 1.0}
      paper: {rams: 50.9, wikievents: 65.5}
    Backbone alone:
      settings: &backbone
        model.prototypes.assignment_weight: 0.0
        model.prototypes.compactness_weight: 0.0
        model.prototypes.ema_rate: 1.0
      paper: {rams: 53.1, wikievents: 63.9}

hmp_backbone:
  component: hmp_argument_extractor
  shares: [0.1, 1.0]
  # A tenth of the examples is fitted long before all of them are.
  step_shares: {0.1: 0.3}
  variants:
    Whole model: {}
    Backbone alone: {settings: *backbone}

hmp_prototypes:
  component: hmp_argument_extractor
  variants:
    M = 1:
      settings: *one_prototype
      paper: {rams: 52.3, wikievents: 63.1}
    M = 2:
      settings: {model.prototypes.per_role: 2}
      paper: {rams: 53.7, wikievents: 65.1}
    M = 3:
      settings: {model.prototypes.per_role: 3}
      paper: {rams: 52.4, wikievents: 66.6}
    M = 4:
      settings: {model.prototypes.per_role: 4}
      paper: {rams: 52.6, wikievents: 65.0}

hmp_moving_average:
  component: hmp_argument_extractor
  variants:
    Whole model: {}
    Follow all arguments:
      settings: {model.prototypes.follow_all: true}
    Follow all, with a sharper L_a:
      settings:
        model.prototypes.follow_all: true
        model.prototypes.gold_spans: true
        model.prototypes.temperature: 0.3

hmp_few_shot:
  component: hmp_argument_extractor
  settings: {multi_event_training: false}
  shares: [0.05, 0.1, 0.2, 0.5, 1.0]
  variants:
    Backbone alone: {settings: *backbone}
    One prototype: {settings: *one_prototype}
    Whole model: {}

ot_ablations:
  component: ot_pruned_eae
  metric: rams
  decoding: standard
  variants:
    Whole model:
      paper: {rams: 75.2}
    No regulariser (Reg):
      settings: {model.regulariser_weight: 0.0}
      paper: {rams: 74.1}
    Path only (OT):
      settings: &path_only {model.pruning.transport: false}
      paper: {rams: 73.0}
    Whole tree (Prune):
      settings: {model.pruning.prune: false}
      paper: {rams: 72.2}
    No GCN (GCN):
      settings: {model.gcn_layers: 0}
      paper: {rams: 71.9}
    Uniform masses (Syntax):
      settings: {model.pruning.syntax: false}
      paper: {rams: 74.3}
    Constant cost (Semantics):
      settings: {model.pruning.semantics: false}
      paper: {rams: 73.9}
    Two anchors (DP):
      settings: {model.pruning.path_anchors: false}
      paper: {rams: 73.6}
    BERT and BiLSTM only:
      settings: &no_tree {model.gcn_layers: 0, model.pruning.prune: false}

ot_transport:
  component: ot_pruned_eae
  metric: rams
  decoding: standard
  variants:
    Whole model:
      paper: {rams: 75.2}
    Path only (OT):
      settings: *path_only
      paper: {rams: 73.0}

ot_distances:
  component: ot_pruned_eae
  metric: rams
  decoding: constrained
  distances: [-2, -1, 0, 1, 2]
  variants:
    Whole model:
      paper: {rams: [78.1, 75.2, 80.3, 77.5, 79.0]}
    Path only (OT): {settings: *path_only}
    BERT and BiLSTM only: {settings: *no_tree}
