from unchart.cli import main

raise SystemExit(main())
