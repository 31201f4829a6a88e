package x11

// atom is the name of a property, a message or a value, which each server numbers in its own way.
type atom string

const (
	compoundText          atom = "COMPOUND_TEXT"
	gtkApplicationID      atom = "_GTK_APPLICATION_ID"
	kdeDesktopFile        atom = "_KDE_NET_WM_DESKTOP_FILE"
	netActiveWindow       atom = "_NET_ACTIVE_WINDOW"
	netClientList         atom = "_NET_CLIENT_LIST"
	netClientListStacking atom = "_NET_CLIENT_LIST_STACKING"
	netCurrentDesktop     atom = "_NET_CURRENT_DESKTOP"
	netSupportingWMCheck  atom = "_NET_SUPPORTING_WM_CHECK"
	netWMDesktop          atom = "_NET_WM_DESKTOP"
	netWMName             atom = "_NET_WM_NAME"
	netWMState            atom = "_NET_WM_STATE"
	netWMWindowType       atom = "_NET_WM_WINDOW_TYPE"
	stateHidden           atom = "_NET_WM_STATE_HIDDEN"
	stateSkipTaskbar      atom = "_NET_WM_STATE_SKIP_TASKBAR"
	typeDesktop           atom = "_NET_WM_WINDOW_TYPE_DESKTOP"
	typeDock              atom = "_NET_WM_WINDOW_TYPE_DOCK"
	typeMenu              atom = "_NET_WM_WINDOW_TYPE_MENU"
	typeNotification      atom = "_NET_WM_WINDOW_TYPE_NOTIFICATION"
	typeSplash            atom = "_NET_WM_WINDOW_TYPE_SPLASH"
	typeToolbar           atom = "_NET_WM_WINDOW_TYPE_TOOLBAR"
	wmClass               atom = "WM_CLASS"
	wmDeleteWindow        atom = "WM_DELETE_WINDOW"
	wmName                atom = "WM_NAME"
	wmProtocols           atom = "WM_PROTOCOLS"
	wmTransientFor        atom = "WM_TRANSIENT_FOR"
)

func allAtoms() []atom {
	return []atom{
		compoundText, gtkApplicationID, kdeDesktopFile, netActiveWindow, netClientList, netClientListStacking,
		netCurrentDesktop, netSupportingWMCheck, netWMDesktop, netWMName, netWMState, netWMWindowType,
		stateHidden, stateSkipTaskbar, typeDesktop, typeDock, typeMenu, typeNotification, typeSplash, typeToolbar,
		wmClass, wmDeleteWindow, wmName, wmProtocols, wmTransientFor,
	}
}
