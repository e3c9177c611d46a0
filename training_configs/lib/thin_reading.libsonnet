// A stage of the thinned relation model, which is held near the whole one.
local common = import 'common.libsonnet';

function(start, passes, lr, encoder_lr, seed, first_callbacks=[])
  (import 'reading.libsonnet')(start, passes, lr, encoder_lr, seed) + {
    local encoder = self.model.encoder,
    model+: { mention_finder+: { threshold: -2.0 }, pruner+: { threshold: 0.06 } },
    trainer+: {
      callbacks: first_callbacks + [
        { type: 'store_encoder' },
        { type: 'tune_threshold', on_raw_text: true, at_least: 0.4 },
        common.imitation('erica_plugins/pretrained/relations-whole.tar.gz', encoder, weight=4),
      ],
    },
  }
