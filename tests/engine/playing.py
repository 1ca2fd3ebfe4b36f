def play(state, *moves):
    for move in moves:
        state.play(move)
    return state


def offered(state, kind=None):
    return {str(move) for move in state.moves() if kind in (None, move.kind)}
