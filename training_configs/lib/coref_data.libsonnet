// LitBank, and the genres of GUM whose texts allow commercial use.
local genres = ['academic', 'bio', 'court', 'interview', 'news', 'voyage'];

function(split) ['data/litbank/' + split] + ['data/gum/%s/GUM_%s_*' % [split, genre] for genre in genres]
