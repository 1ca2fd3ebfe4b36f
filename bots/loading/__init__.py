"""From a spec, such as `mcts:sims=200`, to a blueprint that any process can build the bot from."""
