@echo off
rem Double-click this to start Table Referee. Closing its window stops it.
cd /d "%~dp0"
rem Python 3.13 has a wheel of everything. Plain "python" may be only a link to the Store.
for %%P in ("py -3.13" "py -3.12" "py -3.11" "py -3" "python") do (
  %%~P -c "import sys; sys.exit(sys.version_info < (3, 11))" <nul >nul 2>nul && (
    %%~P start.py %* || pause
    exit /b
  )
)
echo Table Referee needs Python 3.11 or later. Get Python 3.13 from https://www.python.org/downloads/
pause
