// WikiCoref has no training part: train on OntoNotes, choose on 10 documents and test on 20.
local ontonotes = import 'coref_ontonotes.jsonnet';

ontonotes {
  validation_data_path: 'data/wikicoref/dev.conll',
  test_data_path: 'data/wikicoref/test.conll',
  evaluate_on_test: true,
}
