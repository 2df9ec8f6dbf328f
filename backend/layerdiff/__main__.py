import sys

if __name__ == "__main__":
    # `python -m` imports from the current folder first, which may be the repository under review.
    if not sys.flags.safe_path:
        del sys.path[0]

    from layerdiff.cli import main

    main()
