"""How each maker writes a camera's pose into XMP. Tags are named by namespace, since prefixes vary."""

from __future__ import annotations

from dataclasses import dataclass

#: A namespace, without its scheme and last slash, to the prefix that is used here.
NAMESPACES = {
    "www.dji.com/drone-dji/1.0": "dji",
    "www.parrot.com/drone-parrot/1.0": "parrot",
    "pix4d.com/camera/1.0": "camera",
    "pix4d.com/1.0": "camera",
    "ns.sensefly.com/camera/1.0": "camera",
    "ns.sensefly.com/sensefly/1.0": "sensefly",
    "ns.adobe.com/tiff/1.0": "tiff",
}


@dataclass(frozen=True)
class Convention:
    """The tags of one way to write an attitude. Of several tags for an angle, the first that the photo has counts."""

    yaw: tuple[str, ...]
    pitch: str
    roll: str
    gimbal: bool  #: straight down is a pitch of -90. Otherwise it is 0
    tilt_error: float = 2.0  #: the usual one, in degrees
    camera: str = ""  #: it holds only where the make and model contain this
    zero_yaw_is_none: bool = False


_DJI = ("dji:GimbalYawDegree", "dji:FlightYawDegree"), "dji:GimbalPitchDegree", "dji:GimbalRollDegree"
_PIX4D = ("camera:Yaw",), "camera:Pitch", "camera:Roll"

#: A photo follows the first whose pitch it has.
CONVENTIONS = (
    Convention(*_DJI, gimbal=True, camera="fc7303", zero_yaw_is_none=True),  # the Mini 2
    Convention(*_DJI, gimbal=True),
    Convention(("parrot:CameraYawDegree",), "parrot:CameraPitchDegree", "parrot:CameraRollDegree", gimbal=True),
    Convention(*_PIX4D, gimbal=True, camera="autel robotics xl715"),
    Convention(*_PIX4D, gimbal=False, tilt_error=5),
    Convention(("sensefly:Heading",), "sensefly:PitchAngle", "sensefly:RollAngle", gimbal=False, tilt_error=8),
)

LONGITUDE = ("dji:GpsLongitude", "dji:GpsLongtitude", "sensefly:Longitude")
LATITUDE = ("dji:GpsLatitude", "sensefly:Latitude")
ALTITUDE = ("dji:AbsoluteAltitude",)  #: above a datum that no tag names for sure
HEIGHT = ("dji:RelativeAltitude", "camera:AboveGroundAltitude", "sensefly:Height")  #: above the take-off point
POSITION_ERROR = ("dji:RtkStdLon", "dji:RtkStdLat", "camera:GPSXYAccuracy")
KIND = ("dji:ImageSource", "camera:BandName")
THERMAL_WORDS = ("infrared", "thermal", "lwir")

GPS_ERROR_M = 2.5
#: DJI's RtkFlag, from which value on, to the least error in metres: a fixed solution, a float one, and none.
RTK_ERROR_M = ((50, 0.03), (32, 0.5), (0, GPS_ERROR_M))
