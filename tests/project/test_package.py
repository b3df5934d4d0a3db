import ast
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src/feedloom"


def python(*args, **options):
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, **options)


def test_the_wheel_holds_the_whole_package(tmp_path):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    files = (path for path in PACKAGE.rglob("*") if path.is_file() and path.suffix != ".pyc")
    expected = {path.relative_to(PACKAGE.parent).as_posix() for path in files}
    assert "feedloom/publish/site/templates/post.html" in expected
    assert expected <= set(zipfile.ZipFile(wheel).namelist())


def test_the_migrations_are_in_step_with_the_models():
    settings = "--settings=feedloom.config.django_settings"
    result = python("-m", "django", "makemigrations", "store", "--check", settings)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_domain_needs_only_the_standard_library():
    imported = set()
    for module in PACKAGE.glob("domain/**/*.py"):
        for node in ast.walk(ast.parse(module.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported.add(getattr(node, "module", node.names[0].name).partition(".")[0])
    assert imported - sys.stdlib_module_names == {"feedloom"}


def test_the_demo_builds_a_site_from_the_sample_blogs(site):
    demo = site.path / "demo"
    result = python(ROOT / "examples/demo.py", "--dir", demo, env=site.env, check=True)
    assert "0 failed" in result.stdout
    assert "serve" in result.stdout
    assert "also on" in (demo / "public/index.html").read_text("utf-8")
