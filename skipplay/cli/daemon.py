"""skipplay daemon"""

from argparse import Namespace

from skipplay.cli.common import options_in
from skipplay.config import file
from skipplay.daemon import main


def run(arguments: Namespace) -> None:
    main.run(file.load(), options_in(arguments), detached=arguments.detached)
