// The rewards that reward_preference.py tests.
local encoder = import '../training_configs/lib/phrase_encoder.libsonnet';
local archive(name) = 'runs/reward_%s/model.tar.gz' % name;
local plausible(name) = { type: 'plausible_triples', archive: archive(name), offset: 0.5 };

{
  // A change costs this one a rewriting of the whole document, so it gets a sample.
  'RE-Text, rewritten': plausible('text') { type: 'world_knowledge', zero_pronouns: true, every: 5 },
  'RE-KG': plausible('kg'),
  'RE-Text': plausible('text'),
  'RE-Joint': plausible('joint'),
  'encoded triples': plausible('encoded'),
  'known facts': { type: 'known_facts', kb: 'data/reward_sources/kb.duckdb', offset: 0.5 },
  identity: { type: 'implied_identity', encoder: encoder },
  'identity and encoded triples': self.identity { archive: archive('encoded') },
  'baseline: most said': { type: 'most_said' },
  'baseline: shared words': { type: 'shared_words', encoder: encoder },
}
