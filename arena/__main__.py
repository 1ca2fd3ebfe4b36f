def main() -> None:
    try:
        from arena import cli

        cli.main()
    except KeyboardInterrupt:  # before Typer is there to see to it
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
