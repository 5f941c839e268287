from wine_tui.cli import main

main()
