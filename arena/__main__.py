import sys

STOPPED = '{"error": {"kind": "interrupted", "message": "Stopped."}}'


def main() -> None:
    try:
        from arena import cli

        cli.parser()
    except KeyboardInterrupt:  # before the command is there to see to it
        if "--json" in sys.argv:
            print(STOPPED)
        raise SystemExit(130) from None
    try:
        cli.main()
    except KeyboardInterrupt:  # a second one, while the first is being seen to
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
