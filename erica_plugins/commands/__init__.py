"""The subcommands that the plugin adds to `allennlp`."""
