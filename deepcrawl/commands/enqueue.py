"""deepcrawl enqueue: put sites on the workers' queue."""

import argparse

from deepcrawl.commands.options import add_pairs
from deepcrawl.navigation.site import Site
from deepcrawl.report.terminal import plain, stderr
from deepcrawl.wording import counted
from deepcrawl.workers.orders import Receipt, orders_for
from deepcrawl.workers.queue import TASK, add_queue_option, opened_queue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pairs(parser, "-a", "an argument of the forms spider, such as seeds=FILE")
    add_queue_option(parser)
    parser.add_argument("--wait", action="store_true", help="until every site has been crawled")


def run(args: argparse.Namespace) -> int:
    orders, console, failed = orders_for(dict(args.arguments)), stderr(), False
    with opened_queue(args.queue) as app:
        # Celery logs `argsrepr`, and an address may hold a password.
        sent = [app.send_task(TASK, [order], argsrepr="(order)") for order in orders]
        console.print(f"Queued {counted(len(sent), 'site')}.")
        for order, result in zip(orders, sent, strict=True) if args.wait else ():
            receipt = result.get(propagate=False)
            if isinstance(receipt, BaseException):
                receipt = Receipt(state="failed", records=0, problems=[repr(receipt)])
            failed |= receipt["state"] == "failed"
            said = [f"{receipt['state']}, {counted(receipt['records'], 'record')}"]
            said += receipt["problems"]
            site = Site.parse(order["arguments"]["url"])
            console.print(plain(f"{site}: {'; '.join(said)}"), soft_wrap=True)
    return int(failed)
