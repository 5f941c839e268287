from wine_tui.cli.main import main

main()
