@echo off
rem The tickwork command of the packaged app: the app's own binary, run as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Tickwork.exe" --disable-warning=ExperimentalWarning "%~dp0..\app.asar\dist\electron\cli.js" %*
exit /b %ERRORLEVEL%
