# shellcheck shell=bash
# Reads the app's name, ID and version for the other scripts, which run at the top of the checkout.

detail() { sed -n "s/^ *$1 *= *\"\(.*\)\".*/\1/p" FyneApp.toml; }

APP_NAME=$(detail Name)
APP_ID=$(detail ID)
APP_VERSION=$(detail Version)
APP_ICON=$(detail Icon)
APP_COPYRIGHT=$(grep -m1 '^Copyright' LICENSE)
export APP_NAME APP_ID APP_VERSION APP_ICON APP_COPYRIGHT

# fill TEMPLATE prints the template with the app's details in it.
fill() {
	sed -e "s|@NAME@|$APP_NAME|g" -e "s|@ID@|$APP_ID|g" -e "s|@VERSION@|$APP_VERSION|g" -e "s|@COPYRIGHT@|$APP_COPYRIGHT|g" "$1"
}
