"""skipplay daemon"""

from argparse import Namespace

from skipplay.cli.common import settings_from
from skipplay.daemon import main


def run(arguments: Namespace) -> None:
    main.run(settings_from(arguments), detached=arguments.detached)
