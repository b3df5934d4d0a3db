"""Debian's WordPress on a MariaDB of its own. It may make requests to 127.0.0.1 alone."""

import getpass
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

WORDPRESS = Path("/usr/share/wordpress")
PLUGIN = Path(__file__).parents[2] / "wordpress/feedloom.php"
_SETTINGS = """<?php
const ABSPATH = '%(wordpress)s/', WP_CONTENT_DIR = '%(folder)s/content';
const DB_HOST = 'localhost:%(folder)s/socket', DB_NAME = 'test', DB_USER = 'root', DB_PASSWORD = '';
const WP_HOME = '%(home)s', WP_SITEURL = WP_HOME, DISABLE_WP_CRON = true, WP_DEBUG = false;
const WP_HTTP_BLOCK_EXTERNAL = true, WP_ACCESSIBLE_HOSTS = '127.0.0.1';
$_SERVER['HTTP_HOST'] = '127.0.0.1';
$table_prefix = 'wp_';
function wp_mail() { return true; }
require ABSPATH . 'wp-settings.php';
"""


class WordPress:
    def __init__(self, home):
        if not (WORDPRESS.is_dir() and shutil.which("php") and shutil.which("mariadb-install-db")):
            pytest.skip("Debian's wordpress, php-cli and mariadb-server are not installed")
        self._home = home
        self._folder = Path(tempfile.mkdtemp())  # a socket's path must be short
        options = ["--no-defaults", f"--datadir={self._folder}/data", f"--user={getpass.getuser()}"]
        subprocess.run(["mariadb-install-db", *options], check=True, capture_output=True)
        options += [f"--socket={self._folder}/socket", "--skip-networking", "--skip-grant-tables"]
        self._server = subprocess.Popen(["/usr/sbin/mariadbd", *options], stderr=subprocess.DEVNULL)

    def install(self):
        while not (self._folder / "socket").exists():
            assert self._server.poll() is None, "MariaDB did not start"
            time.sleep(0.05)
        (plugins := self._folder / "content/plugins").mkdir(parents=True)
        shutil.copy(PLUGIN, plugins)
        self.run(
            """require ABSPATH . 'wp-admin/includes/upgrade.php';
            wp_install('Club', 'admin', 'admin@club.example', false, '', 'secret');""",
            before="const WP_INSTALLING = true;",
        )
        self.run(
            "require ABSPATH . 'wp-admin/includes/admin.php'; activate_plugin('feedloom.php');"
        )

    def run(self, code, before=""):
        places = {"wordpress": WORDPRESS, "folder": self._folder, "home": self._home}
        script = (_SETTINGS % places).replace("<?php", f"<?php {before}") + code
        done = subprocess.run(["php"], input=script, capture_output=True, text=True, timeout=120)
        assert (done.returncode, "feedloom.php" in done.stderr) == (0, False), done
        return done.stdout

    def close(self):
        self._server.terminate()
        self._server.wait()
        shutil.rmtree(self._folder)
